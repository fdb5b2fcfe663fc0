"""Python that runs in the reader's browser, where it is imported as `in_page`."""
