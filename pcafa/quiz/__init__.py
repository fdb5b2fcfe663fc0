"""Multiple-choice questions: what one is, the bank in questions/, and the files of `pcafa quiz`."""
