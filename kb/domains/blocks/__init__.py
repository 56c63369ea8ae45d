"""The blocks world. Its rules are the .lp files; the Python here reads, draws and samples scenes."""
