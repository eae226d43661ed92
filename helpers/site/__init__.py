"""The site: plots, computed prose, and the build that runs the chapters and renders them."""
