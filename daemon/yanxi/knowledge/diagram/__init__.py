"""The module graph as a picture: what is drawn, where it goes, and one file for each format."""
