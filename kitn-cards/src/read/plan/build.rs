//! From a schema tree to a plan.

use std::collections::HashMap;

use super::{
    Allowed, ArrayPlan, Digests, Expect, Field, Id, Key, Name, NumberPlan, ObjectPlan, Plan, Rest,
    RulePlan, Selector, Shape, UnionPlan, When,
};
use crate::Keyword;
use crate::base::issue::LISTED;
use crate::base::rule::format::Format;
use crate::base::rule::{Content, Num, NumberRules, Pattern, StringRules};
use crate::base::text::unescape;
use crate::schema::{self, Exclusion, Facet, Kinds, Members, Node, Number, Rule, Survey, View};

impl Plan {
    /// `typed` says whether it is for a derived type.
    pub(crate) fn new(node: &Node<'_>, typed: bool) -> Self {
        let mut survey = Box::new(Survey::NEW);
        survey.add(node);
        let plan = Self { expects: Vec::new(), root: Id::ANY, typed, digests: Digests::default() };
        let mut builder =
            Builder { plan, survey: &survey, known: HashMap::new(), waiting: Vec::new() };
        builder.add_any();
        builder.plan.root = builder.id(View::of(node, Some(&survey)));
        // A queue rather than recursion: definitions can chain further than a stack goes.
        while let Some((id, view)) = builder.waiting.pop() {
            builder.plan.expects[id.0 as usize] = builder.expect(&view);
        }
        builder.plan.link();
        builder.plan
    }

    pub(super) fn push(&mut self, expect: Expect) -> Id {
        self.expects.push(expect);
        Id(self.expects.len() as u32 - 1)
    }
}

impl Expect {
    fn of(shape: Shape, kinds: Kinds) -> Self {
        let direct = if let Shape::Union(_) = shape { Kinds::NONE } else { kinds };
        let sure_lengths = match &shape {
            Shape::String(rules) => rules.sure_lengths(),
            Shape::Any { .. } => 0..usize::MAX,
            _ => 0..0,
        };
        Self {
            shape,
            kinds,
            direct,
            sure_lengths,
            nullable: false,
            hard: false,
            checked: false,
            allowed: Vec::new(),
        }
    }
}

struct Builder<'a, 's> {
    plan: Plan,
    survey: &'s Survey<'a>,
    /// By the addresses of a view's shape and constraints, and whether it is nullable.
    known: HashMap<(Vec<usize>, bool), Id>,
    waiting: Vec<(Id, View<'a>)>,
}

impl<'a> Builder<'a, '_> {
    fn add_any(&mut self) {
        let key = Id(2);
        self.plan.push(Expect::of(Shape::Any { decodes: false }, Kinds::ALL));
        let map = ObjectPlan {
            rest: Rest::Map { key, value: Id::ANY },
            max: usize::MAX,
            ..ObjectPlan::default()
        };
        self.plan.push(Expect::of(Shape::Object(map), Kinds::OBJECT));
        self.plan.push(Expect::of(Shape::String(StringRules::default()), Kinds::STRING));
    }

    /// The view with no link left to follow.
    fn resolved(&self, mut view: View<'a>) -> View<'a> {
        while let schema::Shape::Named(link) = view.shape {
            view.enter(link, Some(self.survey));
        }
        view
    }

    fn id(&mut self, view: View<'a>) -> Id {
        let view = self.resolved(view);
        let constraints = view
            .facets
            .as_slice()
            .iter()
            .filter(|facet| facet.constrains() || matches!(facet, Facet::Checked));
        let addresses = constraints.map(|facet| std::ptr::from_ref(*facet).addr());
        let key =
            (addresses.chain([std::ptr::from_ref(view.shape).addr()]).collect(), view.nullable);
        *self.known.entry(key).or_insert_with(|| {
            let id = self.plan.push(Expect::of(Shape::Never, Kinds::NONE));
            self.waiting.push((id, view));
            id
        })
    }

    fn node(&mut self, node: &'a Node<'a>) -> Id {
        self.id(View::of(node, Some(self.survey)))
    }

    fn expect(&mut self, view: &View<'a>) -> Expect {
        let mut expect = Expect::of(self.shape(view), Kinds::of(view, Some(self.survey)));
        if view.nullable {
            (expect.nullable, expect.direct) = (true, expect.direct.with(Kinds::NULL));
        }
        for facet in view.facets.as_slice() {
            let (keyword, values) = match facet {
                Facet::Const(json) => (Keyword::Const, std::slice::from_ref(json)),
                Facet::Enum(values) => (Keyword::Enum, *values),
                _ => {
                    expect.hard |= matches!(facet, Facet::Hard);
                    expect.checked |= matches!(facet, Facet::Checked);
                    continue;
                }
            };
            let mut digests: Vec<_> =
                values.iter().map(|json| self.plan.digests.json(json)).collect();
            digests.sort_unstable();
            let mut listed = values[..values.len().min(LISTED)].join(", ");
            if values.len() > LISTED {
                listed += &format!(", and {} more", values.len() - LISTED);
            }
            expect.sure_lengths = 0..0;
            expect.allowed.push(Allowed { keyword, digests, listed });
        }
        expect
    }

    fn shape(&mut self, view: &View<'a>) -> Shape {
        let count = |keyword, otherwise| match view.facets.find(keyword) {
            Some(Facet::Count(_, count)) => *count,
            _ => otherwise,
        };
        match view.shape {
            schema::Shape::Any => Shape::Any { decodes: true },
            schema::Shape::Null => Shape::Null,
            schema::Shape::Boolean => Shape::Boolean,
            schema::Shape::Integer(range) => {
                let max = i128::try_from(range.max).map_or(Num::Huge(range.max), Num::Integer);
                let held = Num::Integer(range.min)..=max;
                Shape::Number(NumberPlan::new(true, held, range.nonzero, number_rules(view)))
            }
            schema::Shape::Number(largest) => {
                let held = Num::Float(-largest)..=Num::Float(*largest);
                Shape::Number(NumberPlan::new(false, held, false, number_rules(view)))
            }
            schema::Shape::String => Shape::String(StringRules {
                min: count(Keyword::MinLength, 0),
                max: count(Keyword::MaxLength, usize::MAX),
                content: string_content(view),
            }),
            schema::Shape::Literals(literals) => Shape::Literals(
                literals
                    .values
                    .iter()
                    .map(|literal| name(literal.value, literal.aliases))
                    .collect(),
            ),
            schema::Shape::Array(item) => Shape::Array(ArrayPlan {
                item: self.id(view.item(item, Some(self.survey))),
                min: count(Keyword::MinItems, 0),
                max: count(Keyword::MaxItems, usize::MAX),
                unique: view.facets.has(Keyword::UniqueItems),
                unique_by: (view.facets.as_slice().iter())
                    .filter_map(|facet| {
                        if let Facet::UniqueBy(name) = facet { Some(unescape(name)) } else { None }
                    })
                    .collect(),
            }),
            schema::Shape::Tuple(items) => {
                Shape::Tuple(items.iter().map(|item| self.node(item)).collect())
            }
            schema::Shape::Map { key, value } => {
                let rest = Rest::Map {
                    key: self.node(key),
                    value: self.id(view.item(value, Some(self.survey))),
                };
                let (min, max) =
                    (count(Keyword::MinProperties, 0), count(Keyword::MaxProperties, usize::MAX));
                Shape::Object(ObjectPlan {
                    rest,
                    min,
                    max,
                    elaborate: (min, max) != (0, usize::MAX),
                    ..ObjectPlan::default()
                })
            }
            schema::Shape::Object(_) if Members::forms(view.shape) == 1 => {
                Shape::Object(self.object(&Members::of(view.shape, 0)))
            }
            schema::Shape::Object(_) => {
                let forms = (0..Members::forms(view.shape).min(Members::MAX_FORMS)).map(|form| {
                    let object = self.object(&Members::of(view.shape, form));
                    self.plan.push(Expect::of(Shape::Object(object), Kinds::OBJECT))
                });
                Shape::Union(UnionPlan {
                    variants: forms.collect(),
                    untagged: false,
                    selector: Selector::Trial,
                })
            }
            schema::Shape::Union(variants, exclusion) => Shape::Union(UnionPlan {
                variants: variants.iter().map(|variant| self.node(variant)).collect(),
                untagged: matches!(exclusion, Exclusion::Untagged),
                selector: Selector::Trial,
            }),
            _ => Shape::Never,
        }
    }

    fn object(&mut self, members: &Members<'a>) -> ObjectPlan {
        let mut object = ObjectPlan { max: usize::MAX, ..ObjectPlan::default() };
        for index in 0..members.len() {
            let (property, forbidden) = (members.property(index), members.is_forbidden(index));
            let name = name(property.name, property.aliases);
            if forbidden
                && (members.named(property.name).is_some()
                    || object.by_name.contains_key(&*name.text))
            {
                continue;
            }
            let view = self.resolved(View::property(property, Some(self.survey)));
            let optional = forbidden || view.is_optional(property);
            let position = object.fields.len();
            let bit = 1_u64.unbounded_shl(position.try_into().unwrap_or(u32::MAX));
            object.required |= if optional { 0 } else { bit };
            object.by_name.extend(
                name.aliases
                    .iter()
                    .cloned()
                    .chain([name.text.to_string()])
                    .map(|name| (name, position)),
            );
            let supplied = self.plan.typed && optional && !forbidden && !view.option;
            object.fields.push(Field {
                key: Key::new(name),
                position,
                bit,
                value: if forbidden { self.node(Node::NEVER) } else { self.id(view) },
                optional,
                option: view.option,
                default: view.stated_default().filter(|_| supplied).map(str::to_owned),
                watched: false,
                direct: Kinds::NONE,
                unique: None,
            });
        }
        object.rest = match members.rest {
            Some((key, value)) => Rest::Map { key: self.node(key), value: self.node(value) },
            None if members.closed => Rest::Closed,
            None => Rest::Open,
        };
        for rule in (0..).map_while(|index| members.rule(index)) {
            let rule = self.rule(rule, &mut object);
            object.rules.extend(rule);
        }
        object.first_default =
            object.fields.iter().take_while(|field| field.default.is_none()).count();
        object.elaborate = !object.rules.is_empty()
            || object.fields.iter().any(|field| field.default.is_some() || field.bit == 0);
        object
    }

    fn rule(&self, rule: &Rule<'_>, object: &mut ObjectPlan) -> Option<RulePlan> {
        let position = |name: &&str| object.by_name.get(&unescape(name)).copied();
        let fields = rule.names.iter().map(position).collect::<Option<_>>()?;
        let Some(condition) = &rule.when else {
            return Some(RulePlan { when: None, fields, all: rule.all });
        };
        let field = position(&condition.name)?;
        object.fields[field].watched |= !condition.values.is_empty();
        let values = condition
            .values
            .iter()
            .map(|json| (self.plan.digests.json(json), (*json).to_owned()))
            .collect();
        Some(RulePlan {
            when: Some(When { field, values, when_absent: condition.when_absent }),
            fields,
            all: rule.all,
        })
    }
}

fn name(text: &str, aliases: &[&str]) -> Name {
    Name {
        text: unescape(text).into(),
        aliases: aliases.iter().map(|alias| unescape(alias)).collect(),
    }
}

fn number_rules(view: &View<'_>) -> NumberRules {
    let bounds = view.facets.as_slice().iter().filter_map(|facet| match facet {
        Facet::Bound(keyword, Number::Integer(integer)) => Some((*keyword, Num::Integer(*integer))),
        Facet::Bound(keyword, Number::Decimal(text, float)) => {
            Some((*keyword, Num::parse(text).unwrap_or(Num::Float(*float))))
        }
        _ => None,
    });
    NumberRules(bounds.collect())
}

/// A derive has checked its patterns and formats. A document's others are left to its validator.
fn string_content(view: &View<'_>) -> Vec<Content> {
    let facets = view.facets.as_slice().iter();
    let mut content: Vec<_> = facets
        .filter_map(|facet| match facet {
            Facet::Pattern(source) => Pattern::new(&unescape(source)).ok().map(Content::Pattern),
            Facet::Format(name) => Format::named(name).map(Content::Format),
            Facet::Schemes(schemes) => {
                Some(Content::Schemes(schemes.iter().map(|scheme| unescape(scheme)).collect()))
            }
            _ => None,
        })
        .collect();
    let is_url =
        content.iter().any(|content| matches!(content, Content::Format(format) if format.is_url()));
    if is_url && !view.facets.has(Keyword::Schemes) {
        content.push(Content::NoScripts);
    }
    // The scheme check needs to know whether the URL is well-formed.
    content.sort_by_key(|content| match content {
        Content::Pattern(_) => 0,
        Content::Format(_) => 1,
        Content::Schemes(_) | Content::NoScripts => 2,
    });
    content
}
