"""What is made from a log for people and other programs: recaps, video formats and text files."""
