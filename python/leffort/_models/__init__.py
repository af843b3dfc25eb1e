"""What a preset is: its file, its download and its session."""
