package prose

type Model = Coder

func New(cheap bool) *Coder { return NewCoder(Format1Priors(), cheap) }
