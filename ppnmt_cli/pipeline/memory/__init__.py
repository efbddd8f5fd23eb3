"""The passes that let a translation memory steer a draft."""
