title: frepbook
author: The frepbook authors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [".*", _build, data, helpers, tests]
bibtex_bibfiles: [book/references.bib]
execute:
  execute_notebooks: "off"  # papermill has run them, in a build or in the reader of .py files below
parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]
launch_buttons:
  colab_url: ""
  binderhub_url: ""
sphinx:
  recursive_update: true
  config:
    extensions:  # Jupyter Book's own, less those that we do not use; Thebe's script throws an error on every page
      - myst_nb
      - jupyter_book
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_design
      - sphinx_external_toc
      - sphinx_multitoc_numbering
      - sphinxcontrib.bibtex
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - sphinx-mathjax-offline
      - helpers.site.extension
    nb_custom_formats:
      .py: [helpers.site.book.executed_chapter, {}]
    nb_merge_streams: true
    nb_render_markdown_format: myst
    nb_mime_priority_overrides: [[html, text/markdown, 1]]
    bibtex_reference_style: author_year
    autodoc_typehints: description
    autodoc_typehints_description_target: documented_params
    nitpick_ignore_regex: [['py:(class|obj|data)', .*]]  # the types of other libraries
    python_use_unqualified_type_names: true
    html_show_search_summary: false  # search.js writes them
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    default_role: code
    smartquotes: false
    html_context: {default_mode: auto}
    html_static_path: [book/static]
    html_css_files: [frepbook.css]
    html_js_files: [frepbook.js]
    html_theme_options:
      navbar_persistent: []
