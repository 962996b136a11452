package position

// CodeStart is the old form of Weights.CodeStart.
var CodeStart = Format1Weights.CodeStart
