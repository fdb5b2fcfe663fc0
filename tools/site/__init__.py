"""What builds the site: Sphinx extensions, downloads, JupyterLite and the PDF."""
