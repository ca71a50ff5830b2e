"""The Python API, whose names `matchme` exports. Nothing here needs `await`."""
