"""The file of a form. A browser forgets it with the page, so the next form carries it and no server has to."""

import base64
import hashlib
import io
from dataclasses import dataclass
from functools import cached_property

from starlette.datastructures import FormData, UploadFile

from app.domain.errors import Invalid
from app.services.imports.importing import Upload

LONGEST_FIELD = 8 << 20


@dataclass(frozen=True)
class SentFile:
    upload: Upload

    @classmethod
    def of(cls, data: FormData) -> "SentFile | None":
        """The file that was chosen in the field `file`, or else the one that the form carried."""
        chosen, carried = data.get("file"), data.get("held")
        if isinstance(chosen, UploadFile) and chosen.filename:
            return cls(Upload(chosen.filename, chosen.file))
        if not carried or not isinstance(carried, str):
            return None
        try:
            return cls(Upload(str(data.get("held_name", "file")), io.BytesIO(base64.b64decode(carried, validate=True))))
        except ValueError:
            raise Invalid.at(message="The file did not come back whole. Choose it again") from None

    @cached_property
    def digest(self) -> str:
        file, digest = self.upload.file, hashlib.sha256(self.upload.name.encode(errors="replace"))
        file.seek(0)
        while block := file.read(1 << 20):
            digest.update(block)
        file.seek(0)
        return digest.hexdigest()

    def hidden_fields(self, max_upload_bytes: int) -> dict[str, str]:
        """The fields that carry it in another form; none if it is too large for that."""
        file, most = self.upload.file, min(LONGEST_FIELD, max_upload_bytes) // 2
        file.seek(0)
        content = file.read(most + 1)
        file.seek(0)
        if not 0 < len(content) <= most:
            return {}
        return {"held_name": self.upload.name, "held": base64.b64encode(content).decode()}
