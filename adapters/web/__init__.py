"""The pages that run in a browser: the overlay, the console and the seats. They reach the service over HTTP."""
