# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (parameters)=
# # Parameters
#
# Set a parameter with `-p NAME VALUE`, or as `NAME: VALUE` in a YAML file. An unknown name or an unfit value stops
# the build before anything runs. `frepbook build --help` prints the same list. Each chapter gets
# those that its first cell names.

# %% tags=["remove-input"]
import pandas as pd

from helpers.parameters import describe
from helpers.site import notebook, page

notebook.start()
declared = pd.DataFrame(describe(), columns=["name", "takes", "default", "meaning"])
page.table(
    declared[["name", "default", "meaning", "takes"]], "parameters", "All parameters."
)
