// usage: goroutine [ROUNDS]
// Spins in a goroutine, in a leaf that has no frame.
package main

import (
	"os"
	"strconv"
)

var sink int
var rounds = 1000

//go:noinline
func leaf() {
	for i := 0; i < 1000000; i++ {
		sink += i
	}
}

//go:noinline
func middle(done chan bool) {
	for i := 0; i < rounds; i++ {
		leaf()
	}
	done <- true
}

func main() {
	if len(os.Args) > 1 {
		rounds, _ = strconv.Atoi(os.Args[1])
	}
	done := make(chan bool)
	go middle(done)
	<-done
}
