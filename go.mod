module github.com/ccompress/ccompress

go 1.26
