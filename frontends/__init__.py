"""One module or folder per IR. The engine finds them through the `irlog.frontends` entry points."""
