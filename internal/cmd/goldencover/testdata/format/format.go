package format

type Version int

const Later Version = 99
