"""What is known of words and topics without the encoder."""
