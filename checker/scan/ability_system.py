"""The two FastArrays of the engine's ability system whose items a game edits: granted abilities and active effects."""

from collections.abc import Mapping

from checker.cpp.declarations import Class, Declarations, Member
from checker.cpp.project import Project
from checker.cpp.syntax import Type

COMPONENT = "UAbilitySystemComponent"
ABILITIES, EFFECTS = "ActivatableAbilities", "ActiveGameplayEffects"
MARKS_ABILITY = "MarkAbilitySpecDirty"
# The array whose item each of these finds. A running ability has the last.
FINDERS = {
    **{f"FindAbilitySpecFrom{key}": ABILITIES for key in ("Handle", "GEHandle", "Class", "InputID")},
    "GetActiveGameplayEffect": EFFECTS,
    "GetCurrentAbilitySpec": ABILITIES,
}
ALL_ABILITIES, ALL_EFFECTS = "GetActivatableAbilities", "GetActiveGameplayEffects"
# The array to which each of these adds an item, and marks it.
ADDERS = {
    **dict.fromkeys(("GiveAbility", "K2_GiveAbility", "GiveAbilityAndActivateOnce"), ABILITIES),
    **{f"ApplyGameplayEffect{spec}To{whom}": EFFECTS for spec in ("", "Spec") for whom in ("Self", "Target", "Owner")},
}


def _struct(name: str, base: str, sent: Mapping[str, Type]) -> Class:
    fields = {member: Member(member, kind, {}) for member, kind in sent.items()}
    return Class(name, [base] if base else [], fields)


def _array(element: str) -> Type:
    return Type("TArray", (Type(element),))


_TAGS, _NUMBER = Type("FGameplayTagContainer"), Type("float")
_ARRAY, _ITEM = "FFastArraySerializer", "FFastArraySerializerItem"
# Each has only the members that are sent and that a game has reason to change.
_STRUCTS = (
    _struct("FGameplayAbilitySpecContainer", _ARRAY, {"Items": _array("FGameplayAbilitySpec")}),
    _struct(
        "FGameplayAbilitySpec",
        _ITEM,
        {
            "Ability": Type("UGameplayAbility", pointer=True),
            "Level": Type("int32"),
            "InputID": Type("int32"),
            "SourceObject": Type("UObject", pointer=True),
            "DynamicAbilityTags": _TAGS,
        },
    ),
    _struct("FActiveGameplayEffectsContainer", _ARRAY, {"GameplayEffects_Internal": _array("FActiveGameplayEffect")}),
    _struct("FActiveGameplayEffect", _ITEM, {"Spec": Type("FGameplayEffectSpec"), "StartServerWorldTime": _NUMBER}),
    _struct(
        "FGameplayEffectSpec",
        "",
        dict.fromkeys(("Duration", "Period", "Level", "StackCount"), _NUMBER)
        | dict.fromkeys(("DynamicGrantedTags", "DynamicAssetTags"), _TAGS)
        | {"Modifiers": _array("FModifierSpec")},
    ),
)
STRUCTS = {each.name for each in _STRUCTS}
_ARRAYS = {ABILITIES: "FGameplayAbilitySpecContainer", EFFECTS: "FActiveGameplayEffectsContainer"}
# The structs' methods that hand out a member that is sent, and those that change one.
ACCESSORS = {"GetDynamicSpecSourceTags": "DynamicAbilityTags"}
SETTERS = ("SetDuration", "SetLevel", "SetStackCount", "AddDynamicAssetTag", "AppendDynamicAssetTags")


def words_for(array: str) -> list[str]:
    """Those by which a function gets at an array's items, beside its name."""
    finders = (finder for finder, searched in FINDERS.items() if searched == array)
    return [ALL_ABILITIES if array == ABILITIES else ALL_EFFECTS, *finders]


def with_ability_system(project: Project) -> Project:
    """The project with the engine's declarations, unless it has no use for them, or has the plugin's own source."""
    words = {word for array in _ARRAYS for word in (array, *words_for(array))}
    is_used = any(not words.isdisjoint(each.words) for each in project.functions)
    if not is_used or not {COMPONENT, *STRUCTS}.isdisjoint(project.classes):
        return project
    arrays = {name: Member(name, Type(kind), {"replicated": ""}) for name, kind in _ARRAYS.items()}
    extended = project.copy()
    classes = [Class(COMPONENT, ["UActorComponent"], arrays), *_STRUCTS]
    extended.add(Declarations("", classes, with_traits=set(_ARRAYS.values())))
    return extended
