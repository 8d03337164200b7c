//! How far `$ref` and the combinators lead without moving on from one value. The jsonschema crate
//! recurses along all of it, and lists a fault once for each way to it.

use std::collections::{HashMap, HashSet};

use jsonschema::{Draft, ReferencingError, Registry, uri};
use serde_json::Value;

use crate::schema::document::{applies_in_place, subschemas};

const MAX_CHAIN: usize = 32;

/// How many more schemas than the document has may apply to one value, counting every way to each.
const MAX_REPEATS: usize = 10_000;

/// Compiling a chain of references takes the square of its length.
const MAX_TARGETS: usize = 4096;

/// The most schemas that apply to one value through one another.
pub(super) fn longest_chain(schema: &Value) -> Result<usize, &'static str> {
    // Compiling reports a reference that does not resolve.
    let (links, targets) = links(schema).unwrap_or_default();
    if targets > MAX_TARGETS {
        return Err("`$ref`s lead to over 4,096 different schemas");
    }
    let mut graph = Graph { links: &links, known: HashMap::new() };
    links.keys().try_fold(1, |longest, schema| Ok(graph.reach(*schema, 1)?.chain.max(longest)))
}

/// For each schema, by address, those that it applies to its own value.
type Links = indexmap::IndexMap<usize, Vec<usize>>;

fn address(schema: &Value) -> usize {
    std::ptr::from_ref(schema).addr()
}

/// With the number of schemas that references lead to.
fn links(root: &Value) -> Result<(Links, usize), ReferencingError> {
    const BASE: &str = "json-schema:///";
    let draft = Draft::default().detect(root);
    let registry = Registry::new().draft(draft).skip_ignored_conditionals();
    let registry = registry.add(BASE, draft.create_resource_ref(root))?.prepare()?;
    let resolver = registry.resolver(uri::from_str(BASE)?);
    let mut waiting =
        vec![(root, resolver.in_subresource(draft.create_resource_ref(root))?, draft)];
    let (mut links, mut targets) = (Links::new(), HashSet::new());
    while let Some((schema, resolver, draft)) = waiting.pop() {
        if links.contains_key(&address(schema)) {
            continue;
        }
        let mut own = Vec::new();
        for (keyword, value) in schema.as_object().into_iter().flatten() {
            if let ("$ref" | "$dynamicRef", Some(reference)) = (&**keyword, value.as_str())
                && let Ok(target) = resolver.lookup(reference)
            {
                own.push(address(target.contents()));
                targets.insert(address(target.contents()));
                waiting.push(target.into_inner());
            }
            for inner in subschemas(keyword, value) {
                own.extend(applies_in_place(keyword).then(|| address(inner)));
                let scope = resolver.in_subresource(draft.create_resource_ref(inner));
                waiting.push((inner, scope.unwrap_or_else(|_| resolver.clone()), draft));
            }
        }
        links.insert(address(schema), own);
    }
    Ok((links, targets.len()))
}

struct Graph<'a> {
    links: &'a Links,
    known: HashMap<usize, Reach>,
}

#[derive(Clone, Copy)]
struct Reach {
    chain: usize,
    schemas: usize,
}

impl Graph<'_> {
    fn reach(&mut self, schema: usize, depth: usize) -> Result<Reach, &'static str> {
        let known = self.known.get(&schema).copied();
        if depth + known.map_or(0, |known| known.chain - 1) > MAX_CHAIN {
            return Err(
                "`$ref` and combinators go round in a circle, or over 32 deep, on one value",
            );
        }
        if let Some(known) = known {
            return Ok(known);
        }
        let mut reach = Reach { chain: 1, schemas: 1 };
        for inner in &self.links[&schema] {
            let inner = self.reach(*inner, depth + 1)?;
            reach.chain = reach.chain.max(inner.chain + 1);
            reach.schemas += inner.schemas;
            if reach.schemas > self.links.len() + MAX_REPEATS {
                return Err("`$ref` and combinators fan out to over 10,000 schemas on one value");
            }
        }
        self.known.insert(schema, reach);
        Ok(reach)
    }
}
