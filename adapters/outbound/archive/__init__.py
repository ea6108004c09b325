"""The log as a file: export, import and audit."""
