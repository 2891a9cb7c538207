package ir

import (
	"errors"
	"fmt"
	"slices"
)

// Verify checks the rules that passes and back ends rely on.
func (p *Program) Verify() error {
	v := verifier{Program: p, stored: map[uint64]bool{}}
	for position := range p.Code {
		if p.Code[position].Op == Nop {
			continue
		}
		if err := errors.Join(v.operands(position), v.placement(position)); err != nil {
			return fmt.Errorf("v%d (%s): %w", position, p.Code[position].Op, err)
		}
	}
	if len(v.open) > 0 {
		return fmt.Errorf("v%d is never closed", v.open[0])
	}
	return nil
}

type verifier struct {
	*Program
	open []int
	// stored has the columns written so far, and set the phis of the Sets just passed.
	stored map[uint64]bool
	set    []Value
}

func (v *verifier) operands(position int) error {
	in := &v.Code[position]
	takesHelper := in.Op == Call || in.Op == Fallback
	switch {
	case takesHelper != (in.Helper != nil):
		return errors.New("only a call or a fallback has a helper")
	case len(in.Args) < in.Op.Arity() || !takesHelper && len(in.Args) > in.Op.Arity():
		return fmt.Errorf("it has %d arguments", len(in.Args))
	case (in.Op == Load || in.Op == Store) && in.Immediate >= uint64(len(v.Columns)),
		in.Op == Input && in.Immediate >= uint64(len(v.Sources)), in.Op == Local && in.Immediate >= MaxLocals:
		return errors.New("what it names is not declared")
	case in.Op != Call && (in.Exit != NoExit) != (in.Op == Trap || in.Op == Repeat), in.Exit != NoExit && in.Op == Call && in.Helper.Inline != nil:
		return errors.New("only a trap, a repeat or a call without an inline form has an exit")
	case in.Uniform && in.Op > Fetch && in.Op != Call:
		return errors.New("it cannot be uniform")
	}
	for _, arg := range in.Args {
		switch {
		case arg <= 0 || int(arg) >= position || !v.Code[arg].Op.HasResult():
			return fmt.Errorf("v%d is no earlier value", arg)
		case in.Uniform && !v.Code[arg].Uniform:
			return fmt.Errorf("it is uniform, and v%d is not", arg)
		}
	}
	switch in.Op {
	case ShiftLeft, ShiftRight:
		if by := v.Code[in.Args[1]]; by.Op != Const || by.Immediate-1 > 62 {
			return errors.New("it shifts by other than a constant from 1 to 63")
		}
	case Set, Repeat:
		if v.Code[in.Args[0]].Op != Phi {
			return errors.New("its first argument is no phi")
		}
	}
	return nil
}

// placement checks the order of instructions. Machine code abandons a group of
// lanes at a trap and runs it again, so nothing may trap once memory is overwritten.
func (v *verifier) placement(position int) error {
	in := &v.Code[position]
	switch {
	case in.Op == Store:
		if source := v.Code[in.Args[0]]; len(v.open) > 0 || source.Op == Load && v.stored[source.Immediate] {
			return errors.New("it is inside a region, or reads a column that is already overwritten")
		}
		v.stored[in.Immediate] = true
	case len(v.stored) > 0:
		return errors.New("it comes after a store")
	case in.Op == Set:
		if slices.Contains(v.set, in.Args[1]) {
			return errors.New("it reads a phi that is already overwritten")
		}
		v.set = append(v.set, in.Args[0])
	case len(v.set) > 0 && in.Op != Repeat:
		return errors.New("it comes between a set and its repeat")
	case in.Op == If || in.Op == Loop:
		v.open = append(v.open, position)
	case in.Op == End || in.Op == Repeat:
		if len(v.open) == 0 || (v.Code[v.open[len(v.open)-1]].Op == If) != (in.Op == End) {
			return errors.New("it closes nothing of its kind")
		}
		v.open, v.set = v.open[:len(v.open)-1], nil
	}
	return nil
}
