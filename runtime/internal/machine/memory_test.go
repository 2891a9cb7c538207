package machine

import (
	"testing"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

func TestMemoryIsKnownAndWithinTheMachine(t *testing.T) {
	installed, err := memlimit.FromSystem()
	if got := Memory(); err != nil || got == 0 || got > installed {
		t.Errorf("got %d of %d, %v", got, installed, err)
	}
}
