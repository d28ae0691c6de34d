"""One file a lecture topic, each opening with its formula. `fast` holds every quicker route."""
