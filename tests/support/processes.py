import shutil
import sysconfig

ANALYZE = shutil.which("analyze", path=sysconfig.get_path("scripts"))
