//! The components that surfaces are made of, as they are written.

use serde::Serialize;

/// One component of a [`Surface`](super::Surface).
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Component {
    pub(super) id: String,
    #[serde(flatten)]
    pub(super) kind: Kind,
    /// Its share of a row's width.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) weight: Option<u8>,
}

impl Component {
    /// Its id in the surface. The outermost is `root`.
    pub fn id(&self) -> &str {
        &self.id
    }

    pub(super) fn new(id: impl Into<String>, kind: Kind) -> Self {
        Self { id: id.into(), kind, weight: None }
    }
}

/// No property is optional: a renderer keeps the old value of one that an update leaves out.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "component", rename_all_fields = "camelCase")]
pub(super) enum Kind {
    Text {
        text: Text,
        variant: TextVariant,
    },
    Image {
        url: String,
        description: String,
        fit: Fit,
        variant: ImageVariant,
    },
    Row {
        children: Children,
    },
    Column {
        children: Children,
    },
    Card {
        child: String,
    },
    Divider,
    Button {
        child: String,
        variant: ButtonVariant,
        action: OnClick,
    },
    TextField {
        label: String,
        value: Binding,
        variant: BoxVariant,
    },
    CheckBox {
        label: String,
        value: Binding,
    },
    ChoicePicker {
        label: String,
        options: Vec<Choice>,
        value: Binding,
        variant: PickerVariant,
        display_style: PickerStyle,
    },
    Slider {
        label: String,
        value: Binding,
        min: i32,
        max: i32,
    },
    DateTimeInput {
        label: String,
        value: Binding,
        enable_date: bool,
        enable_time: bool,
    },
    /// A card of a custom catalog.
    #[serde(untagged)]
    Custom {
        component: String,
        card: Binding,
        is_draft: bool,
        problems: Binding,
        event: Binding,
        action: OnClick,
    },
}

/// A place in the data model. No path has any of the model's text.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(super) struct Binding {
    path: String,
}

impl Binding {
    pub(super) fn to(path: impl Into<String>) -> Self {
        Self { path: path.into() }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub(super) enum Text {
    Literal(String),
    Bound(Binding),
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub(super) enum Children {
    Listed(Vec<String>),
    /// One component, repeated for each item of a list in the data model.
    Template {
        component_id: String,
        path: String,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub(super) struct Choice {
    pub(super) label: String,
    pub(super) value: String,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum OnClick {
    Event(Event),
    FunctionCall(Call),
}

/// What comes back as an [`Action`](super::Action), with its bindings filled in.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "name", content = "context", rename_all = "kebab-case")]
pub(super) enum Event {
    Press {
        revision: u32,
        press: String,
        remote: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        form: Option<Binding>,
    },
    CardEvent {
        revision: u32,
        event: Binding,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "call", content = "args", rename_all = "camelCase")]
pub(super) enum Call {
    OpenUrl { url: String },
}

macro_rules! keywords {
    ($($name:ident { $($variant:ident),* })*) => {$(
        #[derive(Debug, Clone, Copy, PartialEq, Serialize)]
        #[serde(rename_all = "camelCase")]
        pub(super) enum $name { $($variant),* }
    )*};
}

keywords! {
    TextVariant { H3, H4, H5, Caption, Body }
    Fit { ScaleDown }
    ImageVariant { Icon, SmallFeature, LargeFeature }
    ButtonVariant { Default, Primary, Borderless }
    BoxVariant { ShortText, LongText, Obscured }
    PickerVariant { MutuallyExclusive, MultipleSelection }
    PickerStyle { Checkbox, Chips }
}
