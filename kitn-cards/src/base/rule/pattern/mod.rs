mod budget;
mod plain;

use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::nfa::thompson::{self, NFA, WhichCaptures, pikevm::PikeVM};
use regex_automata::util::{primitives::StateID, start};
use regex_automata::{Anchored, Input};
use regex_syntax::hir::Hir;

pub(crate) use budget::PatternBudget;

/// A JSON Schema `pattern`: ECMA-262's syntax and meaning, matched in linear time.
pub(crate) struct Pattern {
    pub(crate) source: String,
    engine: Engine,
}

enum Engine {
    /// With its state at the start of a text.
    Dfa(Box<dense::DFA<Vec<u32>>>, StateID),
    /// For a pattern whose DFA would be huge, or that is used only once.
    Nfa(PikeVM),
}

const DFA_BYTES: usize = 1 << 20;

impl Pattern {
    /// Compiles a card's own pattern, for speed over many values.
    pub(crate) fn new(source: &str) -> Result<Self, &'static str> {
        let nfa = compile(&parse(source)?)?;
        let (start, anchored) = if nfa.is_always_start_anchored() {
            (StartKind::Anchored, Anchored::Yes)
        } else {
            (StartKind::Unanchored, Anchored::No)
        };
        let config = dense::Config::new()
            .start_kind(start)
            .dfa_size_limit(Some(DFA_BYTES))
            .determinize_size_limit(Some(DFA_BYTES));
        if let Ok(dfa) = dense::Builder::new().configure(config).build_from_nfa(&nfa)
            && let Ok(start) = dfa.start_state(&start::Config::new().anchored(anchored))
        {
            return Ok(Self {
                source: source.to_owned(),
                engine: Engine::Dfa(Box::new(dfa), start),
            });
        }
        Self::simulating(source, nfa)
    }

    /// Compiles a pattern quickly, for few values.
    pub(crate) fn simulated(source: &str) -> Result<Self, &'static str> {
        Self::simulating(source, compile(&parse(source)?)?)
    }

    fn simulating(source: &str, nfa: NFA) -> Result<Self, &'static str> {
        let engine = Engine::Nfa(PikeVM::new_from_nfa(nfa).map_err(|_| TOO_LARGE)?);
        Ok(Self { source: source.to_owned(), engine })
    }

    pub(crate) fn is_match(&self, text: &str) -> bool {
        match &self.engine {
            // An empty match inside a character does not count, and only a full search knows that.
            Engine::Dfa(dfa, _) if dfa.has_empty() && dfa.start_kind() != StartKind::Anchored => {
                matches!(dfa.try_search_fwd(&Input::new(text).earliest(true)), Ok(Some(_)))
            }
            // Setting up a search costs more than stepping through a short text.
            Engine::Dfa(dfa, start) => {
                let mut state = *start;
                for byte in text.bytes() {
                    state = dfa.next_state(state, byte);
                    if dfa.is_special_state(state)
                        && (dfa.is_match_state(state) || dfa.is_dead_state(state))
                    {
                        return dfa.is_match_state(state);
                    }
                }
                dfa.is_match_state(dfa.next_eoi_state(state))
            }
            Engine::Nfa(vm) => vm.is_match(&mut vm.create_cache(), Input::new(text).earliest(true)),
        }
    }
}

const TOO_LARGE: &str = "it is too large";

fn parse(source: &str) -> Result<Hir, &'static str> {
    const INVALID: &str = "it is not a JavaScript regular expression";
    let translated = jsonschema_regex::to_standard_regex(source).map_err(|()| INVALID)?;
    if !jsonschema_regex::is_valid_ecma_regex(source) {
        return Err(INVALID);
    }
    regex_syntax::parse(&translated)
        .map_err(|_| "it needs lookaround or backreferences, which take more than linear time")
}

fn compile(hir: &Hir) -> Result<NFA, &'static str> {
    let config = thompson::Config::new().which_captures(WhichCaptures::Implicit);
    thompson::Compiler::new().configure(config).build_from_hir(hir).map_err(|_| TOO_LARGE)
}
