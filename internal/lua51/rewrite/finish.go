package rewrite

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/syntax"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

const (
	maxUpvalues = 255
	// maxInlineBatch is the last batch number that fits in a SETLIST itself.
	maxInlineBatch = 511
)

// finish turns site numbers back into lines and placeholders into values, and
// patches the code of a function and those nested in it.
func (r *rewriter) finish(proto *lua.FunctionProto) {
	definition := r.sites[proto.LineDefined]
	if len(proto.DbgUpvalues) > maxUpvalues {
		syntax.Fail(definition.Line, "function has more than %d upvalues (the limit); group some in a table", maxUpvalues)
	}
	if definition.loops && len(proto.Code) > vm.JumpRange {
		syntax.Fail(definition.Line, "%s", explain("too long to jump"))
	}
	for _, nested := range proto.FunctionPrototypes {
		r.finish(nested)
	}
	origin := &Origin{File: r.file, Function: definition.function, Sites: make([]*Site, len(proto.Code))}
	proto.LineDefined, proto.LastLineDefined = definition.function.Line(), definition.function.LastLine()
	// The compiler's slices have room for a thousand instructions each.
	proto.Code, proto.DbgSourcePositions = slices.Clone(proto.Code), slices.Clone(proto.DbgSourcePositions)
	proto.DbgCalls = nil
	for pc, number := range proto.DbgSourcePositions {
		origin.Sites[pc] = r.sites[number]
		proto.DbgSourcePositions[pc] = r.sites[number].Line
	}
	for i, constant := range proto.Constants {
		if text, ok := constant.(lua.LString); ok && r.constants[text] != nil {
			proto.Constants[i] = r.constants[text]
		}
	}
	proto.Constants = append(proto.Constants, &lua.LUserData{Value: origin, Metatable: lua.LNil})
	// A tail call loses the callee's last register, which may hold `arg`.
	proto.NumUsedRegisters++
	correctHints(proto)
	patch(proto, origin.Sites)
}

func patch(proto *lua.FunctionProto, sites []*Site) {
	var batches [256]int // stored so far, by the register of the table being built
	for pc, operation := range vm.Instructions(proto) {
		instruction, site := &proto.Code[pc], sites[pc]
		switch register := vm.FieldA.Get(*instruction); {
		case operation == lua.OP_CLOSE && site.isJump:
			*instruction = vm.FieldA.With(*instruction, site.closeFrom)
		case operation == lua.OP_NEWTABLE:
			batches[register] = 0
		case operation == lua.OP_SETLIST && site.staleFlush:
			skipFlush(proto.Code[pc:])
		case operation == lua.OP_SETLIST:
			batches[register]++
			numberFlush(proto.Code[pc:], batches[register], site)
		// The general forms hand a metamethod the key without boxing it again.
		case operation == lua.OP_GETTABLEKS:
			*instruction = vm.FieldOpcode.With(*instruction, lua.OP_GETTABLE)
		case operation == lua.OP_SETTABLEKS:
			*instruction = vm.FieldOpcode.With(*instruction, lua.OP_SETTABLE)
		}
	}
}

func skipFlush(code []uint32) {
	nothing := vm.FieldOpcode.With(0, lua.OP_NOP)
	if vm.FieldC.Get(code[0]) == 0 {
		code[1] = nothing
	}
	code[0] = nothing
}

// numberFlush corrects a batch number, which gopher-lua gets wrong after a
// multiple of 50 items and whenever it needs the following word.
func numberFlush(code []uint32, batch int, site *Site) {
	switch {
	case vm.FieldC.Get(code[0]) == 0:
		code[1] = uint32(batch)
	case batch <= maxInlineBatch:
		code[0] = vm.FieldC.With(code[0], batch)
	default:
		syntax.Fail(site.Line, "a call or ... cannot follow exactly %d items in a constructor; put it in brackets", maxInlineBatch*lua.FieldsPerFlush)
	}
}
