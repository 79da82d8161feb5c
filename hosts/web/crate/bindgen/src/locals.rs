//! Numbers each function's locals alike, so that like code has the same bytes and compresses well.

use std::{cmp::Reverse, collections::HashMap};

use walrus::ir::{
    Instr, InstrLocId, LocalGet, LocalSet, LocalTee, Value, VisitorMut, dfs_pre_order_mut,
};
use walrus::{LocalId, Module, ValType};

/// Fewer uses than this do not pay for moving an argument out of the first place.
const LEAST_USES: usize = 12;

/// Puts the most used locals first. The very most used, which as a rule holds the address of the
/// function's stack frame, takes the place of the first argument.
pub fn renumber(module: &mut Module) {
    for (_, function) in module.funcs.iter_local_mut() {
        let (entry, mut uses) = (function.entry_block(), HashMap::<LocalId, usize>::new());
        let count = |local: &mut LocalId| *uses.entry(*local).or_default() += 1;
        dfs_pre_order_mut(&mut EachLocal(count), function, entry);
        let mut locals: Vec<_> = uses.keys().copied().collect();
        locals.sort_by_key(|local| (Reverse(uses[local]), *local));

        let is_i32 = |local: &LocalId| module.locals.get(*local).ty() == ValType::I32;
        let busiest = locals
            .first()
            .copied()
            .filter(|it| is_i32(it) && uses[it] >= LEAST_USES && !function.args.contains(it));
        let swap = busiest.zip(function.args.first().copied().filter(is_i32));
        // Locals of a type are written in the order in which they were made.
        let mut renamed = HashMap::new();
        for local in locals {
            let new = match swap {
                Some((busiest, first)) if local == busiest => first,
                Some((_, first)) if local == first => module.locals.add(ValType::I32),
                _ if function.args.contains(&local) => local,
                _ => module.locals.add(module.locals.get(local).ty()),
            };
            renamed.insert(local, new);
        }
        let rename = |local: &mut LocalId| *local = renamed[local];
        dfs_pre_order_mut(&mut EachLocal(rename), function, entry);
        if let Some((_, first)) = swap {
            // Any other local starts as zero.
            let mut body = function.builder_mut().func_body();
            body.const_at(0, Value::I32(0)).local_set_at(1, first);
            if let Some(&moved) = renamed.get(&first) {
                body.local_get_at(0, first).local_set_at(1, moved);
            }
        }
    }
}

struct EachLocal<F>(F);

impl<F: FnMut(&mut LocalId)> VisitorMut for EachLocal<F> {
    fn visit_instr_mut(&mut self, instruction: &mut Instr, _: &mut InstrLocId) {
        if let Instr::LocalGet(LocalGet { local })
        | Instr::LocalSet(LocalSet { local })
        | Instr::LocalTee(LocalTee { local }) = instruction
        {
            (self.0)(local);
        }
    }
}
