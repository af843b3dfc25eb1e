"""Everything that becomes pixels: files, arrays, masks and folders of photos."""
