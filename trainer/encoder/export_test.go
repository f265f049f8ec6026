package encoder

var PublishedNames = publishedNames
