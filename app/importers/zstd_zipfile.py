"""A `zipfile` that reads Zstandard, as Inspect's logs need. The standard library's does from Python 3.14."""

import sys

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

__all__ = ["ZstdError", "zipfile"]
