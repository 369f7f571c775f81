"""What people touch: the commands, the pipeline, the site and the demo."""
