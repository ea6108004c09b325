"""A story for reading afterwards: its turning points, its boards and its totals."""
