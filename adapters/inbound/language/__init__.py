"""The command language, as text and as JSON, derived from the command structs."""
