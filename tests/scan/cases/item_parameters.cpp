USTRUCT()
struct FSlot : public FFastArraySerializerItem { GENERATED_BODY() UPROPERTY() int32 Count; UPROPERTY() int32 Id; UPROPERTY() float Stamp; };
USTRUCT()
struct FSlots : public FFastArraySerializer { GENERATED_BODY() UPROPERTY() TArray<FSlot> Items; };
UCLASS()
class UInv : public UActorComponent
{
	GENERATED_BODY()
	UPROPERTY(Replicated) FSlots Slots;
	// Correct: these fill or consume the caller's own struct.
	bool TryGetSlot(int32 I, FSlot& OutSlot) const { if (!Slots.Items.IsValidIndex(I)) return false; OutSlot = Slots.Items[I]; return true; }
	void AddSlot(FSlot& New) { New.Id = NextId++; Slots.MarkItemDirty(Slots.Items.Add_GetRef(New)); }
	static void MakeEmpty(FSlot& Out) { Out.Count = 0; }
};
