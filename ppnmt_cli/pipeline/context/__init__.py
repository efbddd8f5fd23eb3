"""What the text around a sentence decides in it: a person's gender, a pronoun's, and the form of a label."""
