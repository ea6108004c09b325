"""JSON Schema, AsyncAPI and OpenAPI documents, generated from the structs."""
