USTRUCT()
struct FSlot : public FFastArraySerializerItem { GENERATED_BODY() UPROPERTY() int32 Count; UPROPERTY() int32 Id; UPROPERTY() float Stamp; };
USTRUCT()
struct FSlots : public FFastArraySerializer { GENERATED_BODY() UPROPERTY() TArray<FSlot> Items; };
UCLASS()
class UInv : public UActorComponent
{
	GENERATED_BODY()
	UPROPERTY(Replicated) FSlots Slots;
	// Correct: the helper edits and marks the same item.
	FSlot* Find(int32 Id) { for (FSlot& S : Slots.Items) if (S.Id == Id) return &S; return nullptr; }
	void Touch(int32 Id) { for (FSlot& S : Slots.Items) if (S.Id == Id) { S.Stamp = Now(); Slots.MarkItemDirty(S); } }
	UFUNCTION(BlueprintCallable) void Use(int32 Id) { if (FSlot* S = Find(Id)) { S->Count--; Touch(Id); } }
	void StampAll() { for (FSlot& S : Slots.Items) { S.Stamp = Now(); Slots.MarkItemDirty(S); } }
	UFUNCTION(BlueprintCallable) void UseAt(int32 I) { Slots.Items[I].Count--; StampAll(); }
	void ResetAll() { for (FSlot& S : Slots.Items) S.Count = 0; }
	UFUNCTION(BlueprintCallable) void Wipe() { ResetAll(); for (FSlot& S : Slots.Items) { S.Stamp = 0; Slots.MarkItemDirty(S); } }
};
