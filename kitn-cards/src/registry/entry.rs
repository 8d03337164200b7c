//! One card of a registry.

use std::sync::{Arc, OnceLock};

use bumpalo::Bump;
use serde_json::Value;

use super::stored::Behaviour;
use super::{RegistryError, Require, Validator};
use crate::offer::edits::Edits;
use crate::read::{Options, Outcome, Plan, check, read, write_value};
use crate::schema::document::{self, escaped};
use crate::schema::{CardSpec, Facet, Kinds, Node, Peeled, Shape, Survey};
use crate::{Arguments, Card, CardData, Limits};

type Read = fn(&Plan, Arguments<'_>, Options, &Limits) -> Outcome<Value>;

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) card_type: String,
    pub(super) description: Option<String>,
    pub(super) strict: bool,
    pub(super) behaviour: Behaviour,
    /// Whether it has an answer or a check function, which a schema cannot have.
    pub(super) has_code: bool,
    source: Source,
    edits: Edits,
    plan: Arc<OnceLock<Plan>>,
    draft_plan: Arc<OnceLock<Plan>>,
}

#[derive(Clone)]
enum Source {
    Derived(&'static CardSpec<'static>, Read),
    Document(Arc<(Value, Validator)>),
}

impl Entry {
    fn new(card_type: &str, source: Source) -> Self {
        Self {
            card_type: card_type.to_owned(),
            description: None,
            strict: true,
            behaviour: Behaviour::OF_DOCUMENT,
            has_code: false,
            source,
            edits: Edits::default(),
            plan: Arc::default(),
            draft_plan: Arc::default(),
        }
    }

    /// `spec` is the card as its set has it.
    pub(super) fn derived<C: Card>(spec: &CardSpec<'_>) -> Self {
        let mut survey = Box::new(Survey::NEW);
        survey.add(C::NODE);
        Self {
            strict: spec.strict,
            description: Some(crate::base::text::unescape(spec.description)),
            edits: Edits::from_constant(spec.node.split_edits().1),
            behaviour: Behaviour::of::<C>(),
            has_code: survey.checked || !matches!(C::Answer::NODE.shape, Shape::Never),
            ..Self::new(C::TYPE, Source::Derived(C::SPEC, read_as_json::<C>))
        }
    }

    pub(super) fn document(card_type: &str, schema: &Value) -> Result<Self, RegistryError> {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
        if !(1..=60).contains(&card_type.len()) || !card_type.bytes().all(is_allowed) {
            return Err(RegistryError::BadName(card_type.to_owned()));
        }
        document::check_depth(schema).map_err(RegistryError::schema)?;
        let schema = document::upgraded(schema);
        let (validator, arena) = (Validator::new(&schema)?, Bump::new());
        let document = document::parse(&schema, &arena, false);
        let no_object = || "a card must be an object, as a tool's arguments are".to_owned();
        match document.error.or_else(|| (!may_be_a_card(document.node)).then(no_object)) {
            Some(error) => Err(RegistryError::schema(error)),
            None => {
                let validator = validator.with_card_rules(&schema)?;
                Ok(Self::new(card_type, Source::Document(Arc::new((schema, validator)))))
            }
        }
    }

    pub(super) fn require(&mut self, require: Require) -> Result<(), RegistryError> {
        let (arena, mut edits) = (Bump::new(), self.edits.clone());
        let node = self.spec(&arena).node.split_edits().0;
        require.apply(node, &mut edits).map_err(RegistryError::BadRequirement)?;
        self.edits = edits;
        (self.plan, self.draft_plan) = Default::default();
        Ok(())
    }

    /// A tree borrows its arena, so it is built anew for each projection.
    pub(super) fn spec<'a>(&'a self, arena: &'a Bump) -> CardSpec<'a> {
        let (node, description, resource_uri): (&Node<'a>, _, _) = match &self.source {
            Source::Derived(spec, ..) => (spec.node, spec.description, spec.resource_uri),
            Source::Document(document) => {
                let fallback = format!("Show the user a `{}` card.", self.card_type);
                let description = document.0["description"]
                    .as_str()
                    .filter(|text| !text.is_empty())
                    .unwrap_or(&fallback);
                (document::parse(&document.0, arena, false).node, escaped(description, arena), "")
            }
        };
        CardSpec {
            card_type: &self.card_type,
            tool_name: arena.alloc_str(&crate::tool_name_for_card_type(&self.card_type)),
            description: self
                .description
                .as_ref()
                .filter(|text| !text.is_empty())
                .map_or(description, |text| escaped(text, arena)),
            resource_uri,
            node: self.edits.over(node, arena),
            is_tool: false,
            strict: self.strict,
        }
    }

    fn plan(&self) -> &Plan {
        let typed = matches!(self.source, Source::Derived(..));
        self.plan.get_or_init(|| Plan::new(self.spec(&Bump::new()).node, typed))
    }

    pub(super) fn draft_plan(&self) -> &Plan {
        let Source::Document(document) = &self.source else { return self.plan() };
        self.draft_plan.get_or_init(|| {
            let arena = Bump::new();
            let node = document::parse_for_drafts(&document.0, &arena);
            Plan::new(self.edits.over(node, &arena), false)
        })
    }

    pub(super) fn read(
        &self,
        arguments: Arguments<'_>,
        options: Options,
        limits: &Limits,
    ) -> Outcome<Value> {
        let plan = self.plan();
        let validator = match &self.source {
            Source::Derived(_, read) => return read(plan, arguments, options, limits),
            Source::Document(document) => &document.1,
        };
        // The plan repairs, decodes and checks what the tree can say; the validator has the last
        // word.
        let Outcome { value: json, mut issues, repairs } =
            check(plan, &self.card_type, arguments, options, limits);
        let value = json.map(|json| {
            let value = json.root().to_value();
            if !validator.surely_accepts(&json, limits) {
                validator.add_issues(&value, limits, &mut issues);
            }
            value
        });
        Outcome { value, issues, repairs }
    }
}

/// Whether the schema is of an object, or says nothing of its kind.
fn may_be_a_card(node: &Node<'_>) -> bool {
    let root = Peeled::of(node, None);
    let names_a_kind = |facet: &&Facet<'_>| match facet {
        Facet::Extras(extras) => extras.raw.iter().any(|raw| raw.name == "type"),
        facet => matches!(facet, Facet::Const(_) | Facet::Enum(_)),
    };
    match root.shape {
        Shape::Any => !root.facets.as_slice().iter().any(names_a_kind),
        _ => Kinds::of(&root, None) == Kinds::OBJECT,
    }
}

fn read_as_json<C: Card>(
    plan: &Plan,
    arguments: Arguments<'_>,
    options: Options,
    limits: &Limits,
) -> Outcome<Value> {
    let Outcome { value, mut issues, repairs } =
        read::<C>(plan, C::TYPE, arguments, options, limits);
    let value = value.as_ref().map(write_value).transpose().unwrap_or_else(|issue| {
        issues.push(issue);
        None
    });
    Outcome { value, issues, repairs }
}
