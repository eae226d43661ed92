"""The site: plots, computed prose, and the build that runs the chapters and renders them."""

STUDY = "study.pickle"  # where a build leaves its study, so that no chapter reads a large corpus again
