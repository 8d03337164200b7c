//! From a schema tree to a plan.

use std::collections::HashMap;

use super::{
    Absent, Allowed, ArrayPlan, Expect, FastPath, Field, Id, MapPlan, Name, Names, NumberPlan,
    ObjectPlan, Plan, Precision, Rest, RulePlan, ShapePlan, UnionPlan, When,
};
use crate::Keyword;
use crate::base::rule::format::Format;
use crate::base::rule::{DecimalBound, Num, NumberRules, Pattern, StringRule, StringRules, url};
use crate::base::text::{Text, unescape};
use crate::schema::Shape;
use crate::schema::{
    self, Audience, Demand, Edit, Exclusion, Facet, Kinds, Members, Node, Number, Peeled, Presence,
    Property, Rule, Survey,
};

impl Plan {
    /// `typed` says whether it is for a derived type.
    pub(crate) fn new(node: &Node<'_>, typed: bool) -> Self {
        let mut survey = Box::new(Survey::NEW);
        survey.add(node);
        let plan = Self { expects: Vec::new(), root: Id::ANY, typed };
        let mut builder =
            Builder { plan, survey: &survey, known: HashMap::new(), waiting: Vec::new() };
        builder.plan.push(ShapePlan::Any, Kinds::ALL);
        builder.plan.root = builder.id(Peeled::of(node, Some(&survey)));
        // A queue rather than recursion: definitions can chain further than a stack goes.
        while let Some((id, peeled)) = builder.waiting.pop() {
            builder.plan.expects[id.0 as usize] = builder.expect(id, &peeled);
        }
        builder.plan.link_unions();
        builder.plan.add_fast_paths();
        builder.plan
    }

    fn push(&mut self, shape: ShapePlan, kinds: Kinds) -> Id {
        let id = Id(self.expects.len() as u32);
        self.expects.push(Expect::new(id, shape, kinds));
        id
    }

    fn add_fast_paths(&mut self) {
        let fast_paths: Vec<_> = self.expects.iter().map(FastPath::of).collect();
        for expect in &mut self.expects {
            expect.fast_path = fast_paths[expect.id.0 as usize].clone();
            if let ShapePlan::Object(object) = &mut expect.shape {
                object
                    .fields
                    .iter_mut()
                    .filter(|field| field.audience == Audience::Model)
                    .for_each(|field| field.fast_path = fast_paths[field.value.0 as usize].clone());
            }
        }
    }

    fn link_unions(&mut self) {
        // The search for a large union's kinds gives up, but here its variants' are known.
        for index in (0..self.expects.len()).rev() {
            if let Expect { shape: ShapePlan::Union(union), kinds: Kinds::ALL, nullable, .. } =
                &self.expects[index]
            {
                let own = if *nullable { Kinds::NULL } else { Kinds::NONE };
                self.expects[index].kinds =
                    union.variants.iter().map(|it| self[it.id].kinds).fold(own, Kinds::with);
            }
        }
        for index in 0..self.expects.len() {
            if let ShapePlan::Union(union) = &self.expects[index].shape {
                self.expects[index].shape = ShapePlan::Union(union.linked(self));
            }
        }
    }
}

struct Builder<'a, 's> {
    plan: Plan,
    survey: &'s Survey<'a>,
    /// The plans made so far, by the addresses of a value's shape, constraints and edits, and
    /// whether it is nullable.
    known: HashMap<(Vec<usize>, bool), Id>,
    waiting: Vec<(Id, Peeled<'a>)>,
}

impl<'a> Builder<'a, '_> {
    fn id(&mut self, peeled: Peeled<'a>) -> Id {
        let peeled = peeled.resolved(self.survey);
        let is_annotation = |facet: &Facet<'_>| {
            matches!(facet, Facet::Description(_) | Facet::Note(..) | Facet::Hint(..))
        };
        let constraints = peeled.facets.as_slice().iter().filter(|facet| !is_annotation(facet));
        let addresses = constraints.map(|facet| std::ptr::from_ref(*facet).addr());
        let edits = peeled.facets.edits.first().map(|edit| std::ptr::from_ref(edit).addr());
        let addresses = addresses.chain(edits).chain([std::ptr::from_ref(peeled.shape).addr()]);
        let key = (addresses.collect(), peeled.nullable);
        *self.known.entry(key).or_insert_with(|| {
            let id = self.plan.push(ShapePlan::Never, Kinds::NONE);
            self.waiting.push((id, peeled));
            id
        })
    }

    fn node(&mut self, node: &'a Node<'a>) -> Id {
        self.id(Peeled::of(node, Some(self.survey)))
    }

    fn expect(&mut self, id: Id, peeled: &Peeled<'a>) -> Expect {
        let kinds = Kinds::of(peeled, Some(self.survey));
        let mut expect =
            Expect { nullable: peeled.nullable, ..Expect::new(id, self.shape(peeled), kinds) };
        for facet in peeled.facets.as_slice() {
            match facet {
                Facet::Const(json) => expect.allowed.push(Allowed::new(Keyword::Const, &[json])),
                Facet::Enum(values) => expect.allowed.push(Allowed::new(Keyword::Enum, values)),
                Facet::Hard => expect.hard = true,
                Facet::Checked => expect.checked = true,
                Facet::Extras(extras) => {
                    let has_schemas = |raw: &schema::Raw<'_>| {
                        raw.json.contains(r#""properties""#) || !raw.links.is_empty()
                    };
                    expect.widens |= extras.raw.iter().any(|raw| raw.widens || has_schemas(raw));
                    expect.checked |= extras.raw.iter().any(|raw| !raw.annotation);
                }
                _ => {}
            }
        }
        if let Shape::Map { value, .. } = peeled.shape {
            let value = Peeled::of(value, Some(self.survey));
            let is_any = matches!(value.shape, Shape::Any);
            // Only a map of strings can look like an encoding, which a recursive one may need.
            let takes_text = Kinds::of(&value, Some(self.survey)).meets(Kinds::STRING);
            expect.is_listed_map = takes_text && !(is_any || expect.widens || peeled.nullable);
        }
        expect.is_plain = !(expect.hard || expect.widens) && expect.allowed.is_empty();
        expect
    }

    fn shape(&mut self, peeled: &Peeled<'a>) -> ShapePlan {
        let count = |keyword, otherwise| match peeled.facets.find(keyword) {
            Some(Facet::Count(_, count)) => *count,
            _ => otherwise,
        };
        let is_json = !self.plan.typed
            || peeled.facets.as_slice().iter().any(|it| matches!(it, Facet::Exact));
        let precision = |usual| if is_json { Precision::Json } else { usual };
        match peeled.shape {
            Shape::Any => ShapePlan::Any,
            Shape::Null => ShapePlan::Null,
            Shape::Boolean => ShapePlan::Boolean,
            Shape::Integer(range) => {
                let max = i128::try_from(range.max).map_or(Num::Huge(range.max), Num::Integer);
                let held = Num::Integer(range.min)..=max;
                ShapePlan::Number(NumberPlan::new(
                    (true, precision(Precision::Double)),
                    held,
                    range.nonzero,
                    number_rules(peeled),
                ))
            }
            Shape::Number(largest) => {
                let held = Num::Float(-largest)..=Num::Float(*largest);
                let usual = if *largest < f64::MAX { Precision::Single } else { Precision::Double };
                ShapePlan::Number(NumberPlan::new(
                    (false, precision(usual)),
                    held,
                    false,
                    number_rules(peeled),
                ))
            }
            Shape::String => ShapePlan::String(StringRules {
                min: count(Keyword::MinLength, 0),
                max: count(Keyword::MaxLength, usize::MAX),
                content: string_content(peeled),
            }),
            Shape::Literals(literals) => ShapePlan::Literals(Names::new(
                literals
                    .values
                    .iter()
                    .map(|literal| name(literal.value, literal.aliases))
                    .collect(),
            )),
            Shape::Array(item) => ShapePlan::Array(ArrayPlan {
                item: self.id(peeled.item(item, Some(self.survey))),
                min: count(Keyword::MinItems, 0),
                max: count(Keyword::MaxItems, usize::MAX),
                unique: peeled.facets.has(Keyword::UniqueItems),
                unique_by: (peeled.facets.as_slice().iter())
                    .filter_map(|facet| {
                        if let Facet::UniqueBy(name) = facet { Some(unescape(name)) } else { None }
                    })
                    .collect(),
            }),
            Shape::Tuple(items) => {
                ShapePlan::Tuple(items.iter().map(|item| self.node(item)).collect())
            }
            Shape::Map { key, value } => {
                let (key, value) = (self.node(key), self.id(peeled.item(value, Some(self.survey))));
                let rest = Rest::Map(MapPlan { key, value });
                let (min, max) =
                    (count(Keyword::MinProperties, 0), count(Keyword::MaxProperties, usize::MAX));
                ShapePlan::Object(ObjectPlan { rest, min, max, ..ObjectPlan::default() })
            }
            Shape::Object(_) if Members::forms(peeled.shape) == 1 => {
                ShapePlan::Object(self.object(peeled, 0))
            }
            Shape::Object(_) => {
                let forms = (0..Members::forms(peeled.shape).min(Members::MAX_FORMS)).map(|form| {
                    let object = self.object(peeled, form);
                    self.plan.push(ShapePlan::Object(object), Kinds::OBJECT)
                });
                ShapePlan::Union(UnionPlan::new(forms.collect(), false))
            }
            Shape::Union(variants, exclusion) => {
                let ids = variants
                    .iter()
                    .map(|it| self.id(peeled.variant(it, Some(self.survey))))
                    .collect();
                ShapePlan::Union(UnionPlan::new(ids, matches!(exclusion, Exclusion::Untagged)))
            }
            _ => ShapePlan::Never,
        }
    }

    fn object(&mut self, peeled: &Peeled<'a>, form: usize) -> ObjectPlan {
        let (shape, edits) = (peeled.shape, peeled.facets.edits);
        let (members, offered) =
            (Members::seen_by(shape, form, Audience::Server), Members::of(shape, form));
        let mut object = ObjectPlan { max: usize::MAX, ..ObjectPlan::default() };
        for index in 0..members.len() {
            let (property, position) = (members.property(index), object.fields.len());
            let mut field = self.field(property, edits, position);
            if Edit::demand(edits, property.name) == Demand::Hidden {
                field.audience = Audience::Browser;
            }
            if members.len() > offered.len()
                && !(0..offered.len()).any(|at| offered.property(at).name == property.name)
            {
                field.audience = property.server_audience();
            }
            if members.is_forbidden(index) {
                let is_known = |own: &Field| own.name.text == field.name.text;
                if members.named(property.name).is_some() || object.fields.iter().any(is_known) {
                    continue;
                }
                field = Field {
                    value: self.node(Node::NEVER),
                    optional: true,
                    absent: Absent::Nothing,
                    ..field
                };
            }
            if !(field.optional && matches!(field.absent, Absent::Nothing)) {
                object.awaited.insert(position);
            }
            object.fields.push(field);
        }
        object.names = Names::new(object.fields.iter().map(|field| field.name.clone()).collect());
        object.rest = match members.rest {
            Some((key, value)) => {
                Rest::Map(MapPlan { key: self.node(key), value: self.node(value) })
            }
            None if members.closed => Rest::Closed,
            None => Rest::Open,
        };
        let is_described = |index| {
            !matches!(
                Peeled::property(members.property(index), Some(self.survey)).shape,
                Shape::Any
            )
        };
        object.is_any_object = !self.plan.typed && !(0..members.len()).any(is_described);
        let rules = (0..).map_while(|index| members.rule(index));
        object.rules = rules.filter_map(|own| rule(own, &object)).collect();
        object
    }

    fn field(
        &mut self,
        property: &'a Property<'a>,
        edits: &'a [Edit<'a>],
        position: usize,
    ) -> Field {
        let mut peeled = Peeled::BLANK;
        peeled.fill(property, edits, Some(self.survey));
        let peeled = peeled.resolved(self.survey);
        let (optional, option) = (peeled.is_optional(property), peeled.option);
        let is_own = self.plan.typed && !peeled.is_converted();
        let takes_null = Kinds::of(&peeled, Some(self.survey)).meets(Kinds::NULL);
        let absent = match (peeled.stated_default(), property.presence, peeled.shape) {
            _ if peeled.demanded => Absent::Demanded,
            (Some(json), ..) if self.plan.typed && optional && !option => {
                Absent::Default(json.to_owned())
            }
            (_, Presence::Defaulted, _) if is_own && option && !peeled.is_skippable() => {
                Absent::NoneIfEmpty
            }
            (.., Shape::Any | Shape::Null) => Absent::Nothing,
            _ if is_own && !optional && takes_null => Absent::NullIfStored,
            _ => Absent::Nothing,
        };
        let is_any = is_own && !peeled.nullable && matches!(peeled.shape, Shape::Any);
        let (name, value) = (name(property.name, property.aliases), self.id(peeled));
        Field {
            fast_path: FastPath::NOTHING,
            audience: Audience::Model,
            name,
            position,
            value,
            optional,
            option,
            null_is_some: option || is_any,
            absent,
        }
    }
}

fn rule(rule: &Rule<'_>, object: &ObjectPlan) -> Option<RulePlan> {
    let position = |name: &&str| object.find(&unescape(name)).map(|(field, _)| field.position);
    let when = match &rule.when {
        None => None,
        Some(condition) => Some(When {
            field: position(&condition.name)?,
            values: (!condition.values.is_empty())
                .then(|| Allowed::new(Keyword::Enum, condition.values)),
            when_absent: condition.when_absent,
        }),
    };
    Some(RulePlan {
        when,
        fields: rule.names.iter().map(position).collect::<Option<_>>()?,
        all: rule.all,
    })
}

fn name(text: &str, aliases: &[&str]) -> Name {
    Name {
        text: unescape(text).into(),
        aliases: aliases.iter().map(|alias| unescape(alias)).collect(),
    }
}

fn number_rules(peeled: &Peeled<'_>) -> NumberRules {
    let bounds = peeled.facets.as_slice().iter().filter_map(|facet| match facet {
        Facet::Bound(keyword, Number::Integer(integer)) => Some((*keyword, Num::Integer(*integer))),
        Facet::Bound(keyword, Number::Decimal(text, float)) => {
            Some((*keyword, Num::parse(text).unwrap_or(Num::Float(*float))))
        }
        _ => None,
    });
    NumberRules(bounds.collect())
}

/// A derive has checked its patterns and formats. A document's others are left to its validator.
fn string_content(peeled: &Peeled<'_>) -> Vec<StringRule> {
    let facets = peeled.facets.as_slice().iter();
    let mut content: Vec<_> = facets
        .filter_map(|facet| match facet {
            Facet::Pattern(source) => Pattern::new(&unescape(source)).ok().map(StringRule::Pattern),
            Facet::Format(name) => Format::named(name).map(StringRule::Format),
            Facet::Schemes(schemes) => {
                Some(StringRule::Schemes(schemes.iter().map(|scheme| unescape(scheme)).collect()))
            }
            Facet::Exact => Some(StringRule::Decimal),
            Facet::Bound(keyword, limit) => {
                let shown = Text::collect(|out| limit.write(out)).0;
                Some(StringRule::Bound(DecimalBound {
                    keyword: *keyword,
                    limit: limit.exact()?,
                    shown,
                }))
            }
            _ => None,
        })
        .collect();
    let is_url =
        |facet: &&Facet<'_>| matches!(facet, Facet::Format(name) if url::FORMATS.contains(name));
    let is_url = peeled.facets.as_slice().iter().any(is_url);
    if is_url && !peeled.facets.has(Keyword::Schemes) {
        content.push(StringRule::NoScripts);
    }
    // The scheme check needs to know whether the URL is well-formed.
    content.sort_by_key(|content| match content {
        StringRule::Pattern(_) | StringRule::Decimal => 0,
        StringRule::Format(_) | StringRule::Bound(_) => 1,
        StringRule::Schemes(_) | StringRule::NoScripts => 2,
    });
    content
}
