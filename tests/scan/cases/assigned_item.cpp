USTRUCT() struct FItem : public FFastArraySerializerItem { GENERATED_BODY() UPROPERTY() int32 Id; UPROPERTY() int32 Count; UPROPERTY() bool bEquipped; };
USTRUCT() struct FList : public FFastArraySerializer { GENERATED_BODY() UPROPERTY() TArray<FItem> Items; };
template<> struct TStructOpsTypeTraits<FList> : public TStructOpsTypeTraitsBase2<FList> { enum { WithNetDeltaSerializer = true }; };
UCLASS()
class ABag : public AActor
{
	GENERATED_BODY()
	UPROPERTY(Replicated) FList L;
public:
	// Correct: the assignment resets the item's ID, so MarkArrayDirty sends it as a new one.
	void ClearSlot(int32 I) { L.Items[I] = FItem(); L.Items[I].Id = I; L.MarkArrayDirty(); }
	void Put(int32 I, const FItem& New) { FItem& Slot = L.Items[I]; Slot = New; Slot.Count = 1; L.MarkArrayDirty(); }
	void PutOnly(int32 I, const FItem& New) { L.Items[I] = New; L.MarkArrayDirty(); }
};
