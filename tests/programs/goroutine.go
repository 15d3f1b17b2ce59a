// Spins in a goroutine, in a leaf that has no frame.
package main

var sink int

//go:noinline
func leaf() {
	for i := 0; i < 1000000; i++ {
		sink += i
	}
}

//go:noinline
func middle(done chan bool) {
	for i := 0; i < 1000; i++ {
		leaf()
	}
	done <- true
}

func main() {
	done := make(chan bool)
	go middle(done)
	<-done
}
