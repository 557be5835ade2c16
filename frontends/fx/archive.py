"""`.pt2` files. `torch.export.load` trusts its input, so irlog loads the parts itself, each once it is vetted."""

import io
import json
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from torch._export.serde import schema, serialize
from torch.export import ExportedProgram
from torch.export.pt2_archive import _package as package
from torch.export.pt2_archive import constants as layout

from irlog.errors import InputError, IrlogError, OutputError
from irlog.files import replacing
from irlog.frontends.fx.vetting import refuse, vet_program

_SERIALIZER = threading.Lock()
"""torch keeps the state of its serializer in globals."""
_REWRITTEN = layout.MODELS_DIR, layout.WEIGHTS_DIR, layout.CONSTANTS_DIR, layout.SAMPLE_INPUTS_DIR, ".data/"
_HEADERS = layout.ARCHIVE_FORMAT_PATH, layout.ARCHIVE_VERSION_PATH, "byteorder"


@dataclass(frozen=True)
class Archive:
    """What a file holds besides its program."""

    name: str = "model"
    others: Mapping[str, bytes] = field(default_factory=dict)


def load(path: Path) -> tuple[ExportedProgram, Archive]:
    with path.open("rb") as stream, _SERIALIZER:
        try:
            reader = package.PT2ArchiveReader(stream)
        except (RuntimeError, AssertionError, ValueError, OSError):
            raise InputError("it is not a whole archive in the format that torch.export.save now writes") from None
        try:
            return _load(reader)
        except (IrlogError, MemoryError):
            raise
        except Exception as error:
            raise InputError(f"torch cannot load it: {_cause(error)}") from None


def save(program: ExportedProgram, archive: Archive, path: Path) -> None:
    with replacing(path) as stream, _SERIALIZER:
        sink = _Sink(stream)
        try:
            with package.PT2ArchiveWriter(sink) as writer:  # type: ignore[arg-type]
                package._package_exported_programs(writer, {archive.name: program})
                for name, content in archive.others.items():
                    writer.write_bytes(name, content)
        except (RuntimeError, AssertionError, TypeError) as error:
            raise OutputError(f"torch cannot save the program: {_cause(error)}") from None
        if sink.failure:
            raise sink.failure


class _Sink:
    """Holds back a failure to write, after which torch's writer would abort the process."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream
        self.failure: BaseException | None = None

    def write(self, data: bytes) -> None:
        try:
            if not self.failure:
                self._stream.write(data)
        except (OSError, KeyboardInterrupt) as error:
            self.failure = error


def _load(reader: package.PT2ArchiveReader) -> tuple[ExportedProgram, Archive]:
    records = reader.get_file_names()
    if (version := reader.read_string(layout.ARCHIVE_VERSION_PATH)) != layout.ARCHIVE_VERSION_VALUE:
        raise InputError(f"it has the archive version {version!r}, which this torch does not read")
    for record in records:
        if record.startswith((layout.AOTINDUCTOR_DIR, layout.EXECUTORCH_DIR, layout.MTIA_DIR)):
            refuse(f"{record!r} is a compiled artefact")
    models = [record for record in records if record.startswith(layout.MODELS_DIR)]
    if len(models) != 1:
        raise InputError(f"it holds {len(models)} exported programs, and irlog reads archives of one")
    name = models[0].removeprefix(layout.MODELS_DIR).removesuffix(".json")
    document = json.loads(reader.read_bytes(models[0]))
    vet_program(document)
    _vet_payloads(reader, layout.WEIGHTS_CONFIG_FILENAME_FORMAT.format(name), "")
    _vet_payloads(reader, layout.CONSTANTS_CONFIG_FILENAME_FORMAT.format(name), layout.TENSOR_CONSTANT_FILENAME_PREFIX)
    program = serialize.ExportedProgramDeserializer().deserialize(
        serialize._dict_to_dataclass(schema.ExportedProgram, document),  # type: ignore[no-untyped-call]
        _tensors_only(package._load_state_dict(reader, name), "weights"),
        _tensors_only(package._load_constants(reader, name), "constants"),
        _tensors_only(reader.read_bytes(layout.SAMPLE_INPUTS_FILENAME_FORMAT.format(name)), "example inputs"),
    )
    others = [record for record in records if not record.startswith(_REWRITTEN) and record not in _HEADERS]
    return program, Archive(name, {record: reader.read_bytes(record) for record in others})


def _vet_payloads(reader: package.PT2ArchiveReader, config: str, raw_prefix: str) -> None:
    if config in reader.get_file_names():
        for name, payload in package._load_payload_config(reader, config).config.items():
            if payload.use_pickle or not payload.path_name.startswith(raw_prefix):
                refuse(f"{name!r} is a pickled object")


def _tensors_only(content: Any, what: str) -> Any:
    """Unpickle with torch's restricted loader. Given bytes, torch would fall back on the unrestricted one."""
    if not isinstance(content, bytes):
        return content
    try:
        loaded = torch.load(io.BytesIO(content), weights_only=True) if content else {}
    except Exception:
        loaded = None
    if not isinstance(loaded, tuple | dict):
        refuse(f"its {what} are pickled, and not as plain tensors and containers")
    return loaded


def _cause(error: BaseException) -> str:
    while error.__cause__:
        error = error.__cause__
    return next(iter(str(error).strip().splitlines()), type(error).__name__)[:300]
