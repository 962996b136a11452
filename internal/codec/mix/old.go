package mix

type Model = Coder
