USTRUCT() struct FItem : public FFastArraySerializerItem { GENERATED_BODY() UPROPERTY() int32 Id; UPROPERTY() int32 Count; UPROPERTY() bool bEquipped; };
USTRUCT() struct FList : public FFastArraySerializer { GENERATED_BODY() UPROPERTY() TArray<FItem> Items; };
template<> struct TStructOpsTypeTraits<FList> : public TStructOpsTypeTraitsBase2<FList> { enum { WithNetDeltaSerializer = true }; };
UCLASS()
class ABag : public AActor
{
	GENERATED_BODY()
	UPROPERTY(Replicated) FList L;
public:
	void Use(int32 Id) { Spend(Id); Touch(Id); }
	void Age() { Decay(); Refresh(); }
private:
	FItem* Find(int32 Id) { for (FItem& E : L.Items) if (E.Id == Id) return &E; return nullptr; }
	void Spend(int32 Id) { if (FItem* E = Find(Id)) E->Count--; }
	void Touch(int32 Id) { if (FItem* E = Find(Id)) { E->bEquipped = true; L.MarkItemDirty(*E); } }
	void Decay() { for (FItem& E : L.Items) E.Count--; }
	void Refresh() { for (FItem& E : L.Items) { E.bEquipped = E.Count > 0; L.MarkItemDirty(E); } }
};
