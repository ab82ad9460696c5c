"""The Compare page: the live view, its route and the word grid."""
