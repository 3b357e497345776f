"""The server process's side of its tables: sockets, and a cache of the log that keeps moves quick."""
