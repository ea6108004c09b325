"""The ways in: the command language, HTTP and NATS. They call the application."""
